import pytest

from sightwalk.io.labels import read_labels

WHOLE = {"page": None, "outline": None, "object": None}


@pytest.fixture
def table(tmp_path):
    def read(text, **columns):
        (tmp_path / "labels.csv").write_bytes(text.encode())
        return read_labels(tmp_path / "labels.csv", **columns)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "file,class,group\noak/é 1.png,NA,07\n",
        "\ufeffMy trees\r\n\r\nGroup;File name;Species;notes\r\n07;é 1.PNG;NA;a, b, c, d, e\r\n",
        "photo\tgenus\tgroup\ne\u0301\xa01\tNA \t07\n",
        "path,label,group\nC:\\data\\oak\\é 1.png,NA,07\n",
        ",file,genus,group\n0,./oak/é 1,NA,07\n",
    ],
)
def test_a_table_as_people_save_it(table, text):
    labels = table(text)
    assert labels.of("oak/é 1.png", **WHOLE) == ("NA", "07")
    assert labels.of("oak/other.png", **WHOLE) == (None, None)


def test_outlines_and_objects_can_have_their_own_class(table):
    by_id = table("specimen_id,genus\n0,AN\n1,AE\n")
    assert by_id.of("wings.csv", **WHOLE | {"outline": "1"}) == ("AE", None)
    by_object = table("file,object,class\na.png,,rest\na.png,485.0,mitosis\n")
    found = [by_object.of("a.png", **WHOLE | {"object": label})[0] for label in (485, 2)]
    assert found == ["mitosis", "rest"]


def test_spellings_of_a_group_are_one_group(table):
    labels = table("file,class,group\na,x,Fish 1\nb,x,fish 1\nc,x,3\nd,x,3.0\n")
    assert [labels.of(name, **WHOLE)[1] for name in "abcd"] == ["Fish 1", "Fish 1", "3", "3"]


def test_columns_can_be_named(table):
    text = "file,stock,fish\na.png,IC,12\n"
    with pytest.raises(ValueError, match="--class-column"):
        table(text)
    labels = table(text, class_column="stock", group_column="Fish")
    assert labels.of("a.png", **WHOLE) == ("IC", "12")
    with pytest.raises(ValueError, match="no column 'sex'"):
        table(text, class_column="sex")


def test_doubtful_tables_get_their_cause(table):
    with pytest.raises(ValueError, match=r"line 3: 'a\.png' is listed again"):
        table("file,class\na.png,oak\na.png,elm\n")
    with pytest.raises(ValueError, match="needs a header"):
        table("a.png,oak\nb.png,elm\n")
    labels = table("file,class\na.png,oak\n")
    labels.of("north/a.png", **WHOLE)
    with pytest.raises(ValueError, match=r"fits both north/a\.png and south/a\.png"):
        labels.of("south/a.png", **WHOLE)
