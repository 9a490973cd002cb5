"""How to ask a Portuguese command for the people that it names, and what to call them instead."""

TASK = "Registra um pedido"
# The first asks for people. The others draw away names of other kinds.
QUESTIONS = ("Qual o nome da pessoa?", "Qual a empresa?", "Qual a cidade?", "Qual o produto?", "Qual o assunto?")
STAND_INS = ("Ariel", "Darci", "Juraci")  # they go with "o" as with "a"
