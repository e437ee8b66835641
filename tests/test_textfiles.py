import pytest

from webenv import UsageError
from webenv.textfiles import decode, read_text

TEXT = "Menu\n\nCafé “crème” – 3 €\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "menu").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "menu") == TEXT


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0", b"\0\1\0\2\0\3\0\4", b"\xff\xfe\0"])
def test_other_bytes_are_not_text(content):
    assert decode(content) is None


@pytest.mark.parametrize("bad", [b"\0", b"\x81"])
def test_the_line_that_is_not_text_is_named(tmp_path, bad):
    (tmp_path / "data").write_bytes(b"one\r\n\r\nthr" + bad + b"ee\r\n")
    with pytest.raises(UsageError, match="see line 3"):
        read_text(tmp_path / "data")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"Cannot read .*gone"):
        read_text(tmp_path / "gone")
