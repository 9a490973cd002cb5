"""How to ask an English command for the people that it names, and what to call them instead."""

TASK = "Records a request"
# The first asks for people. The others draw away names of other kinds.
QUESTIONS = ("What is the person's name?", "Which company?", "Which city?", "Which product?", "What is the subject?")
STAND_INS = ("Alex", "Sam", "Robin")
