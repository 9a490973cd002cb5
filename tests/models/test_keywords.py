from unittest.mock import patch

import bm25s
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.models.search.keywords import KeywordIndex

TERMS = st.lists(st.sampled_from("abcdefghijkl"), min_size=1, max_size=12)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(TERMS, min_size=1, max_size=20), TERMS, st.sampled_from([1, 5000]))
def test_scores_are_those_of_bm25s(documents, terms, large):
    reference = bm25s.BM25()
    reference.index(documents, show_progress=False)
    with patch("despachante.models.search.keywords.LARGE", large):
        index = KeywordIndex(documents)
    assert np.allclose(index.scores(terms), reference.get_scores(terms), rtol=1e-6, atol=0)  # it sums in float32
