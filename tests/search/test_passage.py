import random
from operator import add

from webwatch.language.morphemes import CHUNK, ends, morphemes
from webwatch.search import marks
from webwatch.search.passage import Passage, pairs


def test_marks_lie_at_the_morphemes_of_any_text():
    draw = random.Random(1)
    ranges = [(9, 33), (0, 128), (0, 0x3400), (0xAC00, 0xD7A4), (0xAC00, 0xD7A4), (0, 0x20000)]
    for length in [*range(250), 3 * CHUNK]:
        text = "가" + "".join(chr(draw.randrange(*draw.choice(ranges))) for _ in range(length))
        passage = Passage(text, limit=length + 1)
        cuts = marks.marks_of(passage.text)
        assert len(cuts) == len(passage.text) and max(cuts) <= marks.WHOLE
        found = morphemes(passage.text)
        assert all(cuts[end - len(morpheme.text)] for morpheme, end in zip(found, ends(found), strict=True))
        assert not any(
            mark for mark, character in zip(cuts, passage.text, strict=True) if character.isspace()
        )


def test_pairs_pass_over_what_lies_between():
    assert pairs("제3 회, ai 学𝟘").split() == list(map(add, "제3회学", "3회学𝟘"))
    assert pairs("") == pairs("가") == pairs("ai") == ""
