import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from support import graded_data

import ordlab
from ordlab.catalogue.entries import default_config
from ordlab.errors import InputError
from ordlab.model import fit, load, save
from ordlab.model.file import CLASSES, FORMAT, read_model, write_model

STORED = Path(__file__).parent / "files"

X, RANKS = graded_data(n_rows=30, n_columns=2, n_classes=3)
FRAME = pd.DataFrame(X, columns=["a", "b"]).assign(grade=RANKS)

plain_data = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text()
    | st.sampled_from([np.float32(0.1), np.float64(2), np.int64(3), np.True_, np.str_("é")])
    | st.sampled_from([np.array([["a"], [None]]), np.array([], dtype=object)])
    | arrays.arrays(
        st.sampled_from("dflh?U"), arrays.array_shapes(min_dims=0, min_side=0, max_side=3)
    ),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.sampled_from(["class", "array", "dict", "", 1]), inner, max_size=3)
    ),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "model"


@pytest.fixture(scope="module")
def sound_file(path):
    save(fit(FRAME, "grade", method="proportionalodds"), path)
    return path.read_bytes()


def edited(content, edit, **members):
    original, copy = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    document = json.loads(original.read("model.json"))
    edit(document)
    with zipfile.ZipFile(copy, "w") as archive:
        for name in original.namelist():
            replaced = members | {"model.json": json.dumps(document)}
            archive.writestr(name, replaced.get(name, original.read(name)))
    return copy.getvalue()


@settings(max_examples=100)
@given(value=plain_data)
def test_plain_data_comes_back_with_its_types(path, value):
    write_model(value, path)
    with np.printoptions(floatmode="unique"):
        assert repr(read_model(path)) == repr(value)


@pytest.mark.slow
@settings(max_examples=150)
@given(place=st.floats(0, 1, exclude_max=True), flip=st.integers(1, 255), cut=st.booleans())
def test_damage_is_noticed_or_harmless(path, sound_file, place, flip, cut):
    content = bytearray(sound_file)
    position = int(place * len(content))
    content[position] ^= flip
    path.write_bytes(content[:position] if cut else content)
    try:
        model = load(path)
    except InputError:
        return
    save(model, path)
    assert path.read_bytes() == sound_file


@pytest.mark.slow
@pytest.mark.parametrize("method", default_config()["methods"])
def test_every_method_round_trips(path, method):
    model = fit(FRAME, "grade", method=method)
    save(model, path)
    assert load(path).predict(FRAME).equals(model.predict(FRAME))
    assert load(path).predict_proba(FRAME).equals(model.predict_proba(FRAME))
    with pytest.warns(UserWarning, match="far outside"):
        probabilities = model.predict_proba(pd.DataFrame({"a": [1e90, -1e90], "b": 0}))
    np.testing.assert_allclose(probabilities.sum(axis=1, skipna=False), 1)


@pytest.mark.parametrize("stored", sorted(STORED.glob("*/*.ordlab")), ids=lambda path: path.stem)
def test_files_of_each_format_still_predict_the_same(stored):
    rows = pd.read_csv(STORED / "rows.csv")
    expected = pd.read_csv(stored.with_suffix(".csv"))
    model = load(stored)
    assert model.predict(rows).tolist() == expected.pop("prediction").tolist()
    np.testing.assert_allclose(model.predict_proba(rows), expected, atol=1e-5)


def test_the_current_format_has_stored_files_of_every_class():
    files = (STORED / f"format-{FORMAT}").glob("*.ordlab")
    documents = b"".join(zipfile.ZipFile(file).read("model.json") for file in files).decode()
    assert [name for name in CLASSES.keys() - ordlab.__all__ if f'"{name}"' not in documents] == []


@pytest.mark.parametrize(
    "estimator",
    [
        ordlab.SVORIM(kernel="linear"),
        ordlab.SVORIM(kernel=ordlab.DecomposedKernel(), n_landmarks=8),
        ordlab.KDLOR(n_landmarks=8),
        ordlab.OrdinalSearchCV(ordlab.OGMLVQ(), {"l_min": range(2)}),
    ],
    ids=["linear", "low-rank", "kdlor", "search"],
)
def test_a_bare_estimator_round_trips(path, estimator):
    rows, grades = FRAME[["a", "b"]], pd.cut(FRAME["grade"], 3, labels=["low", "mid", "high"])
    save(estimator.fit(rows, grades), path)
    np.testing.assert_array_equal(load(path).predict(rows), estimator.predict(rows))
    np.testing.assert_array_equal(load(path).predict_proba(rows), estimator.predict_proba(rows))


def test_rows_kept_for_calibration_are_not_saved(path):
    save(ordlab.OGMLVQ().fit(X, RANKS), path)
    with np.load(path) as archive:
        assert not any(np.shape(archive[name])[:1] == (len(X),) for name in archive)


def test_what_cannot_be_saved_leaves_the_old_file(path):
    path.write_text("old")
    with pytest.raises(InputError, match="not a Ridge"):
        save(Ridge().fit(X, RANKS), path)
    with pytest.raises(NotFittedError):
        save(ordlab.OGMLVQ(), path)
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda file: file.update(format=FORMAT + 1), "Upgrade ordlab"),
        (lambda file: file.update(kind="other"), "not an ordlab model"),
        (lambda file: file["model"].update({"class": "pathlib.Path"}), "does not load"),
        (lambda file: file["model"]["attributes"].update(predict=1), "predict is a method"),
        (lambda file: file["model"]["attributes"].pop("encoder"), "damaged"),
        (lambda file: file["model"]["attributes"].update(grades=["one"]), "damaged"),
        (lambda file: file.update(model=[1]), "damaged"),
    ],
)
def test_edited_files_are_refused(path, sound_file, edit, message):
    path.write_bytes(edited(sound_file, edit))
    with pytest.raises(InputError, match=message):
        load(path)


def test_nothing_is_unpickled(path, sound_file, tmp_path):
    class Trace:
        def __reduce__(self):
            return Path.touch, (tmp_path / "trace",)

    np.save(array := io.BytesIO(), np.array([Trace()]))
    with_array = edited(sound_file, lambda _: None, **{"0.npy": array.getvalue()})
    for content in (pickle.dumps(Trace()), with_array):
        path.write_bytes(content)
        with pytest.raises(InputError):
            load(path)
    assert not (tmp_path / "trace").exists()
