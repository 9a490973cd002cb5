import pytest

SECRET = "senha novaSenha senha_atual password newpassword password2"
SECRET += " token access_token client_secret api_key apiKey X-Api-Key pin cvv 비밀번호 chave_api"
PLAIN = "page_token nextPageToken max_tokens token_type password_length secret_name"
PLAIN += " tipo_senha resenha chave_pix key secretaria shipping 암호화폐"


@pytest.mark.parametrize("name", SECRET.split() + PLAIN.split())
def test_names(name, only_requirement):
    assert only_requirement(name, {"type": "string"}).secret == (name in SECRET.split())


@pytest.mark.parametrize(
    ("name", "field", "secret"),
    [
        ("x", {"type": "string", "format": "password"}, True),
        ("x", {"type": "string", "writeOnly": True}, True),
        ("x", {"type": "array", "items": {"type": "string"}, "writeOnly": True}, True),
        ("x", {"writeOnly": True, "properties": {"a": {"type": "string"}}}, True),
        ("senha", {"properties": {"nova": {"type": "string"}}}, True),
        ("nova", {"type": "string", "description": "Qual a nova senha?"}, True),
        ("user", {"type": "string", "description": "The user whose password is reset"}, False),
        ("pin", {"type": "integer"}, True),
        ("senha", {"type": "integer", "description": "Senha do cartão"}, True),
        ("senha", {"type": "integer", "description": "Número da senha na fila"}, False),
        ("tokens", {"type": "integer"}, False),
        ("reset_password", {"type": "boolean"}, False),
    ],
)
def test_schemas(name, field, secret, only_requirement):
    one = only_requirement(name, field)
    assert (one.secret, one.sensitive) == (secret, secret)


def test_a_catalog_has_the_last_word(load):
    fields = "{senha: {}, token: {sensitive: false}, frase: {secret: true}, rg: {sensitive: true}}"
    [tool] = load("c.yaml", f"tools: [{{name: t, description: d, requirements: {fields}}}]").tools
    assert [(one.secret, one.sensitive) for one in tool.requirements] == [
        (True, True),
        (False, False),
        (True, True),
        (False, True),
    ]
