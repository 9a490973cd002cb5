from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.languages.grammar.text import Text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters(max_codepoint=0x2FF) | st.sampled_from(" `¨\u00a0\u00ad"), max_size=8))
def test_latin_text_is_folded_alike_whatever_follows(text):
    alone, followed = Text.of(text), Text.of(f"{text}한")
    assert (alone.plain, alone.starts, alone.ends) == (followed.plain[:-1], followed.starts[:-1], followed.ends[:-1])
