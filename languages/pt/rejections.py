"""Portuguese words in which a system refuses a call."""

from despachante.languages.grammar.catalogs import Rejections

REJECTIONS = Rejections(
    keys={"pointer": "propriedade", "field": "campo", "reason": "razao", "message": "mensagem"}
    | {"error": "erro", "errors": "erros"},
    nouns={"month": "mes", "year": "ano", "date": "data", "phone": "telefone"}
    | {name: name for name in ("cpf", "cnpj", "cep", "uf")},
    about_form=r"format|padrao|mascara|valid|esperad|digit|pontua|caract",
)
