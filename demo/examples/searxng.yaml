# Off until SEARXNG_URL is set. The instance must list `json` under `search.formats` in its settings.yml.
# It passes the query on to public search engines.
format: 1

systems:
  searxng:
    base_url: ${SEARXNG_URL}
    when_unset: off

tools:
  - name: web_search
    description: Search the web for news and current information on any topic
    keywords: [latest news, look up, pesquisar na internet, notícias, 웹 검색, 뉴스 검색]
    request: GET /search?format=json
    requirements:
      query: {question: "What to search for?", required: true, sent_name: q}
    sentence: "- {results[*].title} ({results[*].url})"
