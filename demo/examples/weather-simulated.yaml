# A simulated tool: it calls nothing, and gives this reply for any city.
format: 1

tools:
  - name: clima_simulado
    description: Mostra o tempo e a temperatura de agora em uma cidade
    keywords: [clima, weather, temperature, 날씨, 기온]
    effect: read
    requirements:
      city: {question: "Em qual cidade?", required: true}
    mock:
      main: {temp: 23.5}
      weather: [{description: céu limpo}]
    sentence: "Em {city} faz {main.temp} °C, com {weather[0].description}."
