import pytest

from despachante.tools.errors import CatalogError, Invalid
from despachante.tools.schemas.arguments import spell
from despachante.values.names import codes

STRINGS = {"type": "array", "items": {"type": "string"}}


def text(field):
    return {"type": "string"} | ({"description": field} if isinstance(field, str) else field)


@pytest.mark.parametrize(
    ("name", "field", "kind", "value", "sent"),
    [
        ("x", "Código ISO do país", "country", "BR", "BR"),
        ("country_code", "", "country", "BR", "BR"),
        ("x", "국가 코드", "country", "KR", "KR"),
        ("country", "Where it ships to. Use ISO 3166-1 alpha-3.", "country", "DE", "DEU"),
        ("country", "The country, e.g. 'us'", "country", "BR", "br"),
        ("country", {"default": "USA"}, "country", "FR", "FRA"),
        ("country", {"example": "br"}, "country", "FR", "fr"),
        ("pais", {"minLength": 3, "maxLength": 3}, "country", "BR", "BRA"),
        ("pais", {"pattern": "^[a-z]{2}$"}, "country", "BR", "br"),
        ("pais", {"enum": ["BRA", "ARG"]}, "country", "AR", "ARG"),
        ("x", "Idioma de destino (ISO 639-1)", "language", "de", "de"),
        ("target_lang", "Such as 'EN' or 'FR'", "language", "de", "DE"),
        ("lang", {"enum": ["pt-BR", "en-US"]}, "language", "pt", "pt-BR"),
        ("x", "Moeda desejada (USD, EUR, JPY)", "currency", "BRL", "BRL"),
        ("currency", "What to charge in. Three letters, ISO, in lowercase.", "currency", "BRL", "brl"),
        ("x", "Código do estado, ex.: SP", "uf", "MG", "MG"),
        ("x", "Sigla do estado (ex: sp, rj)", "uf", "MG", "mg"),
        ("x", STRINGS | {"description": "Uma ou mais sigla(s) de unidades federativas"}, "uf", ["PE"], ["PE"]),
        ("countries", STRINGS | {"description": "ISO codes"}, "country", ["BR", "AR"], ["BR", "AR"]),
        ("cep", {"type": "integer", "description": "O CEP é um número"}, "cep", "01310-100", 1310100),
        ("cpf", {"type": "integer"}, "cpf", "52998224725", 52998224725),
        ("cnpj", {"type": "number"}, "cnpj", "11222333000181", 11222333000181),
        ("telefone", {"type": "integer"}, "phone", "+5511987654321", 11987654321),
    ],
)
def test_a_code_is_spelled_as_the_schema_wants(name, field, kind, value, sent, only_requirement):
    one = only_requirement(name, text(field))
    assert (one.type, spell(one, value)) == (kind, sent)


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("country", "The country"),
        ("country", "Country name or ISO code"),
        ("country", {"description": "Country code", "default": "Brazil"}),
        ("country_code", "Country calling code, such as +55"),
        ("language", "The programming language of the code"),
        ("language", "Language code, e.g. en-US"),
        ("currency", "Currency code, e.g. BTC"),
        ("currencies", "Comma-separated currency codes"),
        ("state", "State code, e.g. PA"),
        ("x", "Código do estado do pedido"),
        ("codigo_uf", "Código IBGE do estado"),
        ("x", "Sigla do partido"),
    ],
)
def test_other_fields_stay_text(name, field, only_requirement):
    assert only_requirement(name, text(field)).type == "text"


def test_every_country_has_its_own_three_letters(only_requirement):
    one = only_requirement("country", text("ISO alpha-3"))
    spelled = {spell(one, code) for code in codes("country")}
    assert len(spelled) == len(codes("country")) and {len(code) for code in spelled} == {3}
    assert {"MMR", "COD", "DEU", "FRA", "TLS", "YEM"} <= spelled


def test_a_catalog_has_these_types(load):
    catalog = "tools: [{{name: t, description: d, requirements: {{x: {{type: country, format: [{}]}}}}}}]".format
    assert spell(load("c.yaml", catalog("alpha-3, lowercase")).tools[0].requirements[0], "BR") == "bra"
    with pytest.raises(CatalogError, match="Did you mean 'alpha-3'"):
        load("c.yaml", catalog("alpha3"))


def test_a_cnpj_with_letters_fits_no_integer(only_requirement):
    with pytest.raises(Invalid):
        spell(only_requirement("cnpj", {"type": "integer"}), "12ABC34501DE35")
