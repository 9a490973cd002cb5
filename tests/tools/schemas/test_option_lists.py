import pytest


@pytest.mark.parametrize(
    "description",
    [
        "Order of the rows. Supported values are 'name', 'size' and 'age'. Default is 'name'.",
        'One of "name", "size" or "age"',
        "Allowed values: name, size, age.",
        "Valid options: [name | size | age]",
        "Ordem. Os valores aceitos são `name`, `size` e `age`.\n",
        "Opções válidas: name, size ou age",
        "정렬 기준. 가능한 값: name, size, age",
    ],
)
def test_a_complete_list_gives_the_options(description, only_requirement):
    one = only_requirement("x", {"type": "string", "description": description})
    assert (one.type, [option.value for option in one.options]) == ("enum", ["name", "size", "age"])


@pytest.mark.parametrize(
    "field",
    [
        {"description": "Possible values: name, size, etc."},
        {"description": "One of 'name', 'size' or any other column."},
        {"description": "One of the users, groups or teams that can see it."},
        {"description": "Valid values are, for example, name or size."},
        {"description": "Valores aceitos: name, size.", "default": "age"},
        {"description": "Allowed values: a, b. For folders, allowed values: c, d."},
        {"description": "Allowed values: " + "a, " * 100_000},
    ],
)
def test_a_list_that_may_be_partial_leaves_the_field_open(field, only_requirement):
    assert only_requirement("x", {"type": "string"} | field).options == ()
