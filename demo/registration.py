"""The form that registers an employee, and its rules."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError
from stdnum.br import cpf as cpf_number

from despachante.demo.database import today

Text = Annotated[str, StringConstraints(min_length=1, max_length=120)]
State = Literal[
    "AC", "AL", "AP", "AM", "BA", "CE", "DF", "ES", "GO", "MA", "MT", "MS", "MG", "PA",
    "PB", "PR", "PE", "PI", "RJ", "RN", "RS", "RO", "RR", "SC", "SP", "SE", "TO",
]  # fmt: skip
Regime = Literal["CLT", "PJ", "estatutario", "estagio", "temporario"]


class Registration(BaseModel):
    """Dados pessoais, endereço e contrato de um novo funcionário."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)

    name: Text = Field(description="Qual o nome do funcionário?")
    cpf: str = Field(max_length=14, description="Qual o CPF?")
    rg: Text | None = Field(None, description="Qual o número do RG?")
    rg_issue_date: date | None = Field(None, description="Qual a data de expedição do RG?")
    rg_issuer: Text | None = Field(None, description="Qual o órgão emissor do RG?")
    street: Text | None = Field(None, description="Qual a rua?")
    number: Text | None = Field(None, description="Qual o número do endereço?")
    complement: Text | None = Field(None, description="Qual o complemento?")
    apartment: Text | None = Field(None, description="Qual o apartamento?")
    condominium: Text | None = Field(None, description="Qual o condomínio?")
    cep: str | None = Field(None, pattern=r"^[0-9]{5}-?[0-9]{3}$", description="Qual o CEP?")
    district: Text | None = Field(None, description="Qual o bairro?")
    state: State | None = Field(None, description="Qual o estado (UF)?")
    salary: float = Field(ge=1, le=1_000_000, description="Qual o salário?")
    weekly_hours: float | None = Field(None, ge=1, le=44, description="Quantas horas por semana?")
    daily_hours: float | None = Field(None, ge=1, le=12, description="Quantas horas por dia?")
    contract_regime: Regime | None = Field(None, description="Qual o regime de contratação?")

    @field_validator("cpf")
    @classmethod
    def _valid_cpf(cls, value: str) -> str:
        digits: str = cpf_number.compact(value)
        if not cpf_number.is_valid(digits) or len(set(digits)) == 1:
            raise PydanticCustomError("cpf", "CPF inválido.")
        return digits

    @field_validator("cep")
    @classmethod
    def _bare_cep(cls, value: str | None) -> str | None:
        return value and value.replace("-", "")

    @field_validator("rg_issue_date")
    @classmethod
    def _already_issued(cls, value: date | None) -> date | None:
        if value and value > today():
            raise PydanticCustomError("date_past", "A data de expedição está no futuro.")
        return value

    @field_validator("daily_hours")
    @classmethod
    def _within_the_week(cls, value: float | None, info: ValidationInfo) -> float | None:
        if value and value > (info.data.get("weekly_hours") or value):
            raise PydanticCustomError("daily_hours", "A jornada diária é maior que a semanal.")
        return value
