from pathlib import Path

from sprag.documents import state


def test_the_files_have_the_names_that_release_0_1_0_gave_them(box):
    kept = [
        state.ANNOUNCED.of("s", [1, 2], "a"),
        state.PDF_REPLACED.of("s", "a"),
        state.PDF_ORIGINAL_OFFERED.of("s", "a"),
        state.RESTRICTED_PDF_TOLD.of("s", ""),
        state.OUTPUT.of("/a.md"),
    ]
    assert [Path(entry.path).relative_to(box.state).as_posix() for entry in kept] == [
        "sessions/s/doc2md-named-_5b_1_2c__20_2_5d_-a",
        "sessions/s/doc2md-text-a",
        "sessions/s/doc2md-original-a",
        "sessions/s/doc2md-restricted-pdf-",
        "doc2md/_2f_a_2e_md",
    ]
