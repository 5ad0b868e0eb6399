from eligo.tagger.hint_rows import StoredHintRows, write_hint_rows


def test_each_stored_word_has_its_row_and_no_other_word_has_one(tmp_path):
    words = ["-", "μg", *(f"word{number}" for number in range(20_000))]
    write_hint_rows(words, tmp_path)
    stored = StoredHintRows(tmp_path)
    assert [stored.get(word, 0) for word in words] == list(range(1, len(words) + 1))
    assert {stored.get(word, 0) for word in ("", "word", "WORD1", "word20000")} == {0}
