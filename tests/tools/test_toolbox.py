from dataclasses import replace

from despachante.agents.conversation import Caller
from despachante.agents.dialogue.agent import Agent
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox

STOCK = Tool(name="estoque", description="Consulta o estoque.")
PAYROLL = Tool(name="folha", description="Fecha a folha.", roles=("rh",))


def test_the_fingerprint_follows_content_and_order():
    same = Toolbox.of([replace(STOCK), replace(PAYROLL)])
    others = [[PAYROLL, STOCK], [STOCK], [STOCK, replace(PAYROLL, description="Abre a folha.")]]
    assert Toolbox.of([STOCK, PAYROLL]).fingerprint == same.fingerprint
    assert same.fingerprint not in {Toolbox.of(tools).fingerprint for tools in others}


def test_callers_share_a_toolbox_only_when_they_share_their_roles():
    agent = Agent(None, [STOCK, PAYROLL])
    ana = agent.tools_for(Caller("key:ana", frozenset({"rh"})))
    assert list(ana.named) == ["estoque", "folha"]
    assert agent.tools_for(Caller("key:bia", frozenset({"rh"}))) is ana
    assert list(agent.tools_for(Caller("key:caio", frozenset())).named) == ["estoque"]
    assert list(agent.tools_for(Caller()).named) == ["estoque", "folha"]
