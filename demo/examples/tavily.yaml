# Off until TAVILY_API_KEY is set. The query then leaves the premises.
format: 1

systems:
  tavily:
    base_url: ${TAVILY_URL:-https://api.tavily.com}
    auth: {type: bearer, token: "${TAVILY_API_KEY}"}
    when_unset: off

tools:
  - name: tavily_search
    description: Search the web for news and current information on any topic
    keywords: [latest news, look up, pesquisar na internet, notícias, 웹 검색, 뉴스 검색]
    request: POST /search
    effect: read
    requirements:
      query: {question: "What to search for?", required: true}
    sentence: "- {results[*].title} ({results[*].url})"
