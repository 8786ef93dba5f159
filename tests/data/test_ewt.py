import pytest

from course_lib.data import DataError, ewt, load_ewt

CONLLU = """\
# text = We can't #1
1\tWe\twe\tPRON\tPRP\t_\t2\tnsubj:pass\t_\t_
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_
2\tca\tcan\tAUX\tMD\t_\t0\troot\t_\t_
3\tn't\tnot\tPART\tRB\t_\t2\tadvmod\t_\t_
3.1\tgo\tgo\tVERB\tVB\t_\t_\t_\t_\t_
4\t#\t#\tSYM\tNN\t_\t2\tobj\t_\t_

1\tCafé\tcafé\tNOUN\tNN\t_\t0\troot\t_\t_

"""


@pytest.fixture
def write_splits(root, monkeypatch):
    """Write `content` as each of the three files, and expect two sentences in each."""
    monkeypatch.setattr(ewt, "SENTENCE_COUNTS", dict.fromkeys(ewt.SENTENCE_COUNTS, 2))

    def write_files(content):
        for entry in ewt.SENTENCE_COUNTS:
            (root / entry).parent.mkdir(exist_ok=True)
            (root / entry).write_bytes(content)

    return write_files


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_rows_with_an_integer_id_are_words(write_splits, newline):
    write_splits(CONLLU.replace("\n", newline).encode())
    assert set(load_ewt().test) == {
        ewt.Sentence(
            ("We", "ca", "n't", "#"),
            ("PRON", "AUX", "PART", "SYM"),
            ("PRP", "MD", "RB", "NN"),
            ("nsubj", "root", "advmod", "obj"),
        ),
        ewt.Sentence(("Café",), ("NOUN",), ("NN",), ("root",)),
    }


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (CONLLU.encode()[:-1], "1 sentences, not 2"),
        (CONLLU.encode()[:-12], "line 9"),
        (CONLLU.replace("AUX", "MODAL").encode(), "line 4"),
        (CONLLU.encode("latin-1"), "utf-8"),
    ],
)
def test_a_corrupt_file_raises_with_the_cause(write_splits, content, reason):
    write_splits(content)
    with pytest.raises(DataError, match=f"en_ewt-ud-train.conllu.*{reason}"):
        load_ewt()


def test_practice_data_is_reproducible_and_has_ambiguous_and_unseen_words(root):
    treebank = load_ewt(practice=True)
    assert treebank == load_ewt(practice=True)
    assert list(root.iterdir()) == []
    pairs = {pair for s in treebank.train for pair in zip(s.words, s.tags, strict=True)}
    assert {("book", "NOUN"), ("book", "VERB")} <= pairs
    assert {word for s in treebank.test for word in s.words} - {word for word, _ in pairs}


def test_first_cuts_every_split():
    treebank = load_ewt(practice=True)
    assert repr(treebank.first(3)) == "ItemSplits(train: 3, validation: 3, test: 3)"
    assert treebank.first(None) == treebank
