import pytest

from detection.routines import POOL, Office


@pytest.mark.parametrize("seed", range(6))
def test_no_routine_tests_more_than_the_report_states(tmp_path, monkeypatch, seed):
    def use_desk(folder):
        monkeypatch.setenv("TELLMARK_HOME", str(folder))

    office = Office(tmp_path, seed, lucky=False, use_desk=use_desk)
    stated = office.work(20)
    assert 0 < len(office.compared) <= (stated + office.lost_excess) * POOL * (1 + 1e-9)
    assert not office.accused
