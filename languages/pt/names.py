"""What Brazilians call countries, languages, currencies and units, beyond the names that Babel has."""

from despachante.languages.grammar.language import NameWords
from despachante.languages.grammar.text import by_word, listed, table

NAMES = NameWords(
    locale="pt",
    everyday={
        "country": table(
            US="eua e.u.a estados_unidos_da_america america", GB="inglaterra gra_bretanha escocia pais_de_gales",
            NL="holanda", KR="coreia", AE="emirados emirados_arabes", CZ="republica_tcheca republica_checa",
            CD="republica_democratica_do_congo congo", VA="vaticano", PS="palestina", MM="birmania myanmar",
            QA="qatar", SG="cingapura", VN="vietnam", BY="belarus", BA="bosnia", MK="macedonia",
        ),
        "language": table(zh="mandarim", nl="neerlandes", es="castelhano", cs="checo", fa="farsi", he="hebreu"),
        "timezone": by_word({
            "America/Sao_Paulo": "brasilia rio_de_janeiro belo_horizonte curitiba porto_alegre florianopolis goiania",
            "America/Bahia": "salvador", "America/New_York": "nova_iorque miami", "Asia/Shanghai": "pequim china",
            "Europe/Berlin": "alemanha", "Europe/Lisbon": "portugal",
        }),
        "currency": table(
            BRL="real reais conto contos pila pilas pau paus mango mangos", USD="dolar dolares", GBP="libra libras",
            JPY="iene ienes yen yens yenes", CNY="yuan yuans iuane iuanes renminbi", KRW="won wons",
            CHF="franco francos", ARS="peso pesos", RUB="rublo rublos", INR="rupia rupias", PYG="guarani guaranis",
            PEN="soles",
        ),
    },
    ambiguous=frozenset({"america", "coreia", "congo", "peso", "pesos", "franco", "francos", "rupia", "rupias"}),
    homonyms=listed(
        "peru gana ira catar granada reuniao dominica malta venda ido corso sardo fula real conto contos pila pilas "
        "pau paus mango mangos guarani al am ba es ma mg ms mt pa pe pr ro rs sc se to"
    ),
    dollar="BRL",
    units=table(
        percent="porcentagem percentual percentagem", fraction="fracao proporcao decimal",
        celsius="centigrado centigrados",
    ),
    end=r"(?![a-z@])",
    code_before=r"\b(?:pais|idioma|lingua|moeda|codigo|para|pra|pro|em|d[eo])(?: o)?:? ",
    code_after=r" ?(?:$|[,.;!?:)\n])| (?:para|pra|pro|e|ou)\b",
)  # fmt: skip
