"""The shop's data and catalog."""

from datetime import datetime

NOW = datetime.fromisoformat("2026-03-18T10:00:00-03:00")


def _ticket(number, title, labels, assignee, state, created, due=None, comments=0):
    person = {"id": 9, "login": assignee.split()[0].lower() + "1", "full_name": assignee} if assignee else None
    return {
        "id": 500 + number,
        "url": f"https://example.com/tickets/{number}",
        "number": number,
        "user": {"id": 1, "login": "rui", "full_name": "Rui Prado"},
        "title": title,
        "body": "",
        "labels": [{"id": len(name), "name": name, "color": "cc3333"} for name in labels.split()],
        "assignee": person,
        "state": state,
        "is_locked": False,
        "comments": comments,
        "created_at": f"2026-{created}:00:00Z",
        "closed_at": "2026-03-17T15:00:00Z" if state == "closed" else None,
        "due_date": due and f"2026-{due}T20:00:00Z",
    }


TICKETS = [
    _ticket(1, "Impressora sem toner", "urgente hardware", "Marina Costa", "open", "01-10T12", "03-10", 4),
    _ticket(2, "VPN cai toda hora", "rede", "Caio Nunes", "open", "02-03T12", "03-20", 1),
    _ticket(3, "Trocar monitor", "hardware", "", "closed", "01-05T12", "03-01"),
    _ticket(4, "Wi-Fi lento na recepção", "urgente rede", "Marina Lopes", "open", "03-01T01"),
    _ticket(5, "Impressora do financeiro", "", "", "open", "03-17T12", comments=2),
    _ticket(6, "Senha expirada", "urgente", "Caio Nunes", "closed", "02-20T12"),
    _ticket(7, "Backup falhou", "urgente", "Caio Nunes", "open", "03-18T11", "04-02"),
    _ticket(8, "Teclado novo", "hardware", "Paulo Reis", "open", "03-10T12"),
    _ticket(9, "Acesso ao ERP", "", "", "open", "03-11T12"),
]
ORDERS = [
    {"id": n, "cliente": {"id": n, "nome": name}, "status": status, "valor": amount, "data": f"2026-{day}"}
    for n, (name, status, amount, day) in enumerate(
        [
            ("Padaria Sol", "paid", 100.10, "01-15"),
            ("Hotel Mar", "pending", 2500, "02-01"),
            ("Padaria Sol", "paid", "200.20", "02-28"),
            ("Oficina Lua", "cancelled", 500, "03-02"),
            ("Hotel Mar", "paid", None, "03-17"),
        ],
        1,
    )
]
CATALOG = """
systems:
  loja: {base_url: "${URL}"}
entities:
  chamado:
    list: GET /tickets
    get: GET /tickets/{value}
    value: number
    type: integer
    names: title
    label: "#{number} {title}"
    words: [ticket, 이슈]
tools:
  - name: listar_chamados
    title: Chamados
    description: Lista os chamados
    request: GET /tickets
    requirements:
      state:
        question: Abertos ou fechados?
        label: Situação
        type: enum
        default: open
        options: {open: [abertos], closed: [fechados], all: [todos]}
    returns:
      entity: chamado
      paging: link
      columns: &columns
        {number: Nº, title: Título, assignee.full_name: Responsável, labels.name: Etiquetas, due_date: Prazo}
  - name: ver_chamado
    description: Mostra um chamado
    request: GET /tickets/{number}
    requirements:
      number: {question: "Qual chamado?", entity: chamado, required: true}
    returns: {entity: chamado, columns: *columns}
  - name: listar_pedidos
    title: Pedidos
    description: Lista os pedidos
    keywords: [orders, 주문]
    request: GET /orders
    returns:
      columns: {id: Pedido, cliente.nome: Cliente, status: Situação, valor: Valor, data: Data}
"""
