"""The kinds of value that a catalog's keys take, and the model that refuses a key it doesn't know."""

from collections.abc import Callable, Collection
from functools import cache, partial
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, PlainValidator, ValidationError, model_validator

from despachante.tools.errors import CatalogError
from despachante.tools.formats.yaml import scalars
from despachante.tools.formats.yaml.scalars import Environment, mapping, suggest, text, within
from despachante.tools.schemas.normalize import MAX_DEPTH

TOO_DEEP = ("the fields nest too deep", f"Keep within {MAX_DEPTH} levels.")
_PROBLEMS = {"missing": ("missing or empty", "Give it a value."), "recursion_loop": TOO_DEEP}  # by pydantic's name


def read_by(read: Callable[[Any, Any], Any], shown: Any) -> PlainValidator:
    """`shown` is what an editor accepts, to whose YAML parser an unquoted 007 is a number."""
    return PlainValidator(lambda value, info: read(value, info.context), json_schema_input_type=shown)


def unread(shown: Any) -> PlainValidator:
    """For a value that is read later, because how it is read depends on others."""
    return read_by(lambda value, _: value, shown)


def one_of(choices: Collection[str], *, or_list: bool = False) -> PlainValidator:
    shown: Any = Literal[tuple(choices)] | Annotated[str, Field(pattern=r"\$\{")]
    return read_by(partial(scalars.choice, choices=choices), shown | list[shown] if or_list else shown)


Scalar = str | float | bool
Scalars = Scalar | list[Scalar] | None
Text = Annotated[str, read_by(text, Scalar)]
Unfilled = Annotated[str, unread(Scalar)]  # its variables may be secrets, and are noted as they are filled in
Names = Annotated[tuple[str, ...], read_by(scalars.names, Scalars)]
Flag = Annotated[bool, read_by(scalars.flag, bool | str)]
Number = Annotated[int | float, read_by(scalars.number, float | Annotated[str, Field(pattern=r"\$\{|[0-9]")])]
Effect = Annotated[Literal["read", "write"], one_of(("read", "write"))]
MAPPING = BeforeValidator(mapping)


class Model(BaseModel, extra="forbid", defer_build=True):
    @classmethod
    def read(cls, written: Any, environment: Environment) -> Self:
        try:
            return cls.model_validate(written, context=environment)
        except ValidationError as invalid:
            first = invalid.errors()[0]
        with within(*(key for key in first["loc"] if isinstance(key, str))):
            raise CatalogError(*_PROBLEMS[first["type"]]) if first["type"] in _PROBLEMS else first["ctx"]["error"]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, written: Any) -> dict[str, Any]:
        given = allow(written, _keys(cls))
        # An empty key counts as absent, except where that would lift a restriction.
        return {key: value for key, value in given.items() if value is not None or key == "from_caller"}


@cache
def _keys(model: type[Model]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def allow(written: Any, keys: Collection[str]) -> dict[str, Any]:
    for key, value in (given := mapping(written)).items():
        if key not in keys:
            # `{question: Mês, por favor}` makes a key of what follows the comma.
            comma = " Quote text that has a comma." if value is None else ""
            raise CatalogError("unknown key", suggest(key, keys) + comma, field=key)
    return given
