from sqlalchemy import select

from despachante.store.audit import Audit, Record
from despachante.store.keys import Keys
from despachante.store.schema import api_keys


def record(number, text="ação"):
    return Record(f"id{number}", "key:ana", [text], "tool", "write", False, {"note": text}, "POST /x")


def test_a_key_works_until_it_is_revoked_and_is_not_stored(engine):
    keys = Keys(engine)
    assert not keys.any()
    key, secret = keys.create("João", ["rh"], {"matricula": "7"})
    assert (keys.find(secret), keys.find(secret[:-1]), keys.find(key.id)) == (key, None, None)
    with engine.connect() as connection:
        assert secret[-20:] not in str(connection.execute(select(api_keys)).all())
    assert (keys.revoke(key.id), keys.revoke("absent"), keys.find(secret), keys.any()) == (True, False, None, True)


def test_a_keys_use_is_written_once_a_minute(engine):
    keys = Keys(engine)
    key, secret = keys.create("ana", [], {}, expires=4e9)
    keys.note_use(key)
    used = keys.find(secret)
    keys.note_use(used)
    assert (keys.find(secret), used.expires, used.last_used >= key.created) == (used, 4e9, True)


def test_a_record_is_unknown_until_it_is_completed(engine):
    audit = Audit(engine)
    audit.begin(record(1, "ação \0 한글"))
    [begun] = audit.export()
    assert (begun["outcome"], begun["finished"], begun["messages"]) == ("unknown", None, ["ação \0 한글"])
    audit.complete("id1", "failed", "rejected", 409)
    [ended] = audit.export()
    assert (ended["outcome"], ended["problem"], ended["http_status"]) == ("failed", "rejected", 409)
    assert ended["finished"] >= ended["started"]


def test_an_export_loses_nothing_between_pages(engine, monkeypatch):
    monkeypatch.setattr("despachante.store.audit.PAGE", 2)
    for number, moment in enumerate([1.1, 5.3, 5.3, 5.3, 9.7]):
        Audit(engine, clock=lambda moment=moment: moment).begin(record(number))
    assert [one["id"] for one in Audit(engine).export()] == [f"id{number}" for number in range(5)]
    assert len(list(Audit(engine).export(since=5.3))) == 4


def test_records_are_kept_for_the_retention_or_else_for_ever(engine):
    for moment in (0, 50):
        Audit(engine, clock=lambda moment=moment: moment).begin(record(moment))
    Audit(engine).sweep()
    assert len(list(Audit(engine).export())) == 2
    Audit(engine, 60, lambda: 100).sweep()
    assert [one["id"] for one in Audit(engine).export()] == ["id50"]


def test_trying_to_write_leaves_no_key(engine):
    Keys(engine).try_writing()
    assert not Keys(engine).any()
