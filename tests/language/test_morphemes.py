import random
import shutil
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from webwatch.language.morphemes import CHUNK, UNSPACED, _chunks, ends, morphemes
from webwatch.language.text import normalise, stem


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_normalising_gives_one_spelling_and_keeps_lines():
    text = unicodedata.normalize("NFD", "공고") + "\x00ＡＩ\u200b산업ㆍ기술\u00a0 ①\r\n\r\n끝\ud800"
    assert normalise(text) == "공고 AI산업 기술 1\n끝"


def test_english_forms_share_a_stem():
    assert stem("Policies") == stem("policy") != stem("police")


def test_a_compound_comes_with_its_parts():
    noun, particle = morphemes("인공지능을")
    assert (noun.text, noun.parts) == ("인공지능", ("인공", "지능"))
    assert (particle.text, particle.tag) == ("을", "JKO")


def test_morphemes_cover_any_text_at_their_offsets():
    draw = random.Random(1)
    ranges = [(0, 128), (0, 0x3400), (0xAC00, 0xD7A4), (0xAC00, 0xD7A4), (0, 0x20000)]
    for length in [*range(200), 3 * CHUNK]:
        text = normalise("".join(chr(draw.randrange(*draw.choice(ranges))) for _ in range(length)))
        found = morphemes(text)
        assert normalise(text) == text
        assert all(text[:end].endswith(it.text) for it, end in zip(found, ends(found), strict=True))
        assert "".join(morpheme.text for morpheme in found) == "".join(text.split())


def test_the_analyser_never_sees_a_long_or_unspaced_text_whole():
    text = "지원사업" * 5000 + " 모집 공고" * 5000
    chunks = list(_chunks(text))
    assert "".join(chunks) == text
    assert max(map(len, chunks)) <= CHUNK
    assert max(len(word) for chunk in chunks for word in chunk.split()) <= UNSPACED


def test_threads_get_their_own_results():
    texts = [f"{number}차 연구개발 사업을 공고합니다" * 20 for number in range(100)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(morphemes, texts)) == list(map(morphemes, texts))


def test_importing_loads_no_analyser():
    code = "import sys, webwatch.analysis.analyst; print({'konlpy', 'mecab_ko', 'numpy'} & {*sys.modules})"
    assert run(code) == "set()\n"


@pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
def test_a_java_analyser_can_be_chosen():
    code = """
from webwatch.language.morphemes import ends, morphemes
found = morphemes("🎉 학교에 AI", "hannanum")
print([(morpheme.tag, end) for morpheme, end in zip(found, ends(found))])"""
    assert run(code) == "[('NNG', 4), ('JC', 5), ('SL', 8)]\n"


def test_a_java_analyser_without_java_names_the_remedy():
    code = """
import jpype
from webwatch.language.morphemes import AnalyserError, morphemes
def absent(): raise jpype.JVMNotFoundException("No JVM shared library file found.")
jpype.getDefaultJVMPath = absent
try: morphemes("학교", "okt")
except AnalyserError as error: print(error)"""
    assert 'analyser = "okt" needs Java' in run(code)
