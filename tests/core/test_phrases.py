from biotempo.core.phrases import quoted


def test_long_file_names_in_a_message_can_be_told_apart():
    names = [f"{'a long experiment/' * 5}cell {number}.csv" for number in (1, 2)]
    first, second = quoted(names).split(", ")
    assert first.endswith("cell 1.csv'")
    assert second.endswith("cell 2.csv'")
    assert "…" in first
