# A simulated web search: it calls nothing, and gives these pages for any query. It gives way to a real one.
format: 1

tools:
  - name: simulated_search
    title: Web search
    description: Search the web for news and current information on any topic
    keywords: [latest news, look up, pesquisar na internet, notícias, 웹 검색, 뉴스 검색]
    examples:
      - Search the web for electric buses
      - Pesquise na internet sobre energia solar
      - 전기차 뉴스 검색해줘
    unless: [web_search, tavily_search]
    effect: read
    requirements:
      query: {question: "What to search for?", label: Query, required: true}
    mock:
      results: [{url: "https://news.example/1"}, {url: "https://encyclopedia.example/2"}]
    sentence:
      en: "- The latest on {query} ({results[0].url})\n- All about {query} ({results[1].url})"
      pt: "- As últimas sobre {query} ({results[0].url})\n- Tudo sobre {query} ({results[1].url})"
      ko: "- {query} 최신 소식 ({results[0].url})\n- {query} 알아보기 ({results[1].url})"
