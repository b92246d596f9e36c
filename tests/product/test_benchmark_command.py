import pytest

from benchmarks.features import FEATURES


@pytest.mark.parametrize("feature", FEATURES.values(), ids=FEATURES)
def test_each_feature_has_a_well_formed_command_and_call(feature, call):
    compile(feature.call, feature.name, "exec")
    assert not feature.command or call(*feature.command.split(), "--help").exit_code == 0


def test_a_feature_is_timed_at_two_sizes(run_module, shared_data):
    timed = run_module("benchmarks", "--data", shared_data, "validate")
    assert timed.returncode == 0, timed.stderr
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in timed.stdout.splitlines()[2:]]
    assert [row[:2] for row in rows] == [["validate", "7,000 rows"], ["validate", "70,000 rows"]]
    assert all(float(row[-1]) > 0 for row in rows)
