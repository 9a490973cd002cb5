"""How to ask a Korean command for the people that it names, and what to call them instead."""

TASK = "요청을 등록합니다"
# The first asks for people. The others draw away names of other kinds.
QUESTIONS = (
    "사람 이름이 무엇인가요?",
    "어느 회사인가요?",
    "어느 도시인가요?",
    "어떤 상품인가요?",
    "주제가 무엇인가요?",
)
STAND_INS = ("홍길동", "김철수", "이영희")
