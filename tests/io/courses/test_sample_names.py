import pytest

from biotempo.io.courses.names import read_names


@pytest.mark.parametrize(
    ("names", "times", "unit"),
    [
        ("t0_r1 t15_r1 t0.5_r2", [0, 15, 0.5], "unknown"),
        ("Day0 Day4 day_10", [0, 4, 10], "day"),
        ("Day-1 Day-2 Day-7", [1, 2, 7], "day"),
        ("t-15 t0 t15", [-15, 0, 15], "unknown"),
        ("wt_-2h wt_0h wt_2h", [-2, 0, 2], "h"),
        ("wt-0h wt-2h wt-4h", [0, 2, 4], "h"),
        ("0 30min 2h 1d", [0, 30, 120, 1440], "min"),
        ("t0 30m 1h", [0, 30, 60], "min"),
        ("0h 0p5h 1,5h", [0, 0.5, 1.5], "h"),
        ("X0 X15 X30", [0, 15, 30], "unknown"),
        ("0 0.5 1 1.5", [0, 0.5, 1, 1.5], "unknown"),
        ("ZT2 ZT6 ZT10", [2, 6, 10], "h"),
        ("d0_r1 d3_r1 d7_r1", [0, 3, 7], "day"),
        ("T1_0h T2_6h T3_24h", [0, 6, 24], "h"),
        ("T47D_0h T47D_6h T47D_9h", [0, 6, 9], "h"),
        ("8wk_0h 8wk_6h 8wk_9h", [0, 6, 9], "h"),
        ("3M_1 9M_1 24M_1", [3, 9, 24], "unknown"),
        ("0hpi 6hpi 2dpi", [0, 6, 48], "h"),
        ("0nM 10nM 1µM", [0, 10, 1000], "nM"),
        ("bam/wt_0h_S1.bam bam/wt_2h_S2.bam bam/wt_4h_S3.bam", [0, 2, 4], "h"),
    ],
)
def test_times_are_read_in_one_unit(names, times, unit):
    design = read_names(names.split())
    assert (design.times.numbers.tolist(), design.times.unit) == (times, unit)
    assert "condition" not in design.labels
    assert not design.doubts


@pytest.mark.parametrize(
    "template",
    [
        "{c}_{t}h_{r}",
        "{c}_{t}_r{r}",
        "{c}_{t}_{r}",
        "{c}.{t}h.{r}",
        "{c}{t}h_rep{r}",
        "{c}-{t}h-R{r}",
        "{c} {t} hr, biological replicate {r}",
        "rep{r}_{c}_t{t}",
        "{c}_t{t}r{r}",
        "{c}_Day{t}_{r}",
        "{c}_day_{t}_{r}",
        "{c}_{t}min_{r}",
        "{c}_{t}_min_{r}",
        "{c}_{t}hr{r}",
        "mouse{r}_{c}_{t}d",
        "out/{c}_{t}h_{r}Aligned.sortedByCoord.out.bam",
    ],
)
def test_conditions_and_replicates_are_told_apart(template):
    truth = [(c, t, r) for c in ("wt", "ko") for t in (0, 4, 12) for r in "12"]
    design = read_names([template.format(c=c, t=t, r=r) for c, t, r in truth])
    assert not design.doubts
    repeats = design.labels.get("replicate") or design.labels["subject"]
    assert (
        list(zip(design.labels["condition"], design.times.numbers, repeats, strict=True)) == truth
    )


@pytest.mark.parametrize(
    "names",
    [
        "mutant-01 mutant-02 wildtype-01 wildtype-02",
        "GSM77298 GSM77299 GSM77300",
        "S1 S2 S3",
        "sample_0 sample_1 sample_2",
        "EV2_6 EV2_11 EV2_12",
        "ctrl 2h 4h",
        "X0 X0.1 X15 X15.1",
        "day1_2h day1_8h day2_2h day2_8h",
        "drug_10_0h drug_10_2h drug_100_0h drug_100_2h",
        "wt1_0h wt1_2h wt2_0h wt2_2h",
        "wt_0h wt_0_5h wt_1h",
        "t5 2h 4h",
        "wt_0h_1_R1 wt_0h_2_R1 wt_2h_1_R1 wt_2h_2_R1",
        "M_0h F_0h M_2h F_2h",
        "1_day_1 1_day_2 2_day_1 2_day_2",
    ],
)
def test_ambiguous_names_ask_for_a_sheet(names):
    assert read_names(names.split()).doubts
