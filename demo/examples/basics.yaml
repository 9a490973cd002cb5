# Python functions count as writes, unless the entry that names their file says otherwise.
format: 1

include:
  - file: basics.py
    effect: read

tools:
  - from: greet
    name: greet
    title: Greeting
    examples: [Say hello to Ana, Diga olá para o Pedro]
    sentence: {en: "Hello, {name}!", pt: "Olá, {name}!", ko: "안녕하세요, {name} 님!"}
  - from: square_root
    name: square_root
    title: Square root
    examples: ["What is the square root of 625?", "Qual a raiz quadrada de 49?"]
    sentence:
      en: "The square root of {number} is {reply}."
      pt: "A raiz quadrada de {number} é {reply}."
      ko: "{number}의 제곱근은 {reply}입니다."
