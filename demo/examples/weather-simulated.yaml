# A simulated tool: it calls nothing, and gives this reply for any city. It gives way to the real one.
format: 1

tools:
  - name: clima_simulado
    title: Tempo agora
    description: Mostra o tempo e a temperatura de agora em uma cidade
    keywords: [clima, weather, temperature, 날씨, 기온]
    examples: ["Como está o tempo em Porto Alegre?", "What's the weather in London?", "서울 날씨 어때?"]
    unless: [clima]
    effect: read
    requirements:
      city: {question: "Em qual cidade?", label: Cidade, required: true}
    mock:
      main: {temp: 23.5}
    sentence:
      pt: "Em {city} faz {main.temp} °C, com céu limpo."
      en: "It is {main.temp} °C in {city}, with a clear sky."
      ko: "{city}의 기온은 {main.temp} °C이고, 하늘은 맑습니다."
