# Off until OPENWEATHERMAP_API_KEY is set. The city's name then leaves the premises.
format: 1

systems:
  openweathermap:
    base_url: ${OPENWEATHERMAP_URL:-https://api.openweathermap.org}
    auth: {type: api_key, in: query, name: appid, key: "${OPENWEATHERMAP_API_KEY}"}
    when_unset: off

tools:
  - name: clima
    description: Mostra o tempo e a temperatura de agora em uma cidade
    keywords: [clima, weather, temperature, 날씨, 기온]
    request: GET /data/2.5/weather?units=metric&lang=pt_br
    requirements:
      city: {question: "Em qual cidade?", required: true, sent_name: q}
    sentence: "Em {city} faz {main.temp} °C, com {weather[0].description}."
