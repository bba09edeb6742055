"""Events found in real microtubules, beside a tracing of the same kymographs.

Usage: python benchmarks/real_microtubules.py LENGTHS TRACING

Each is a track file: a length in every frame, and the vertices that were clicked.
"""

import argparse

import biotempo as bt


def describe(agreement):
    catastrophes = agreement.scores.set_index("kind").loc["catastrophe"]
    print("  catastrophes: {found:.0f} found, {matched:.0f} of {marked:.0f}".format(**catastrophes))
    for rate in agreement.rates.itertuples():
        print(f"  {rate.kind}: {rate.found:.3g} um/min, traced {rate.marked:.3g}")
    errors = agreement.per_microtubule.query("kind == 'growth'")["deviation"].abs()
    print(f"  mean error of one microtubule's growth rate: {errors.mean():.0%}")
    for name, events in {"found": agreement.found, "traced": agreement.marked}.items():
        rescues = events.per_condition.set_index("measure").loc["rescue_frequency"]
        value, low, high = rescues[["value", "low", "high"]]
        print(f"  rescues a minute, {name}: {value:.2f} ({low:.2f} to {high:.2f})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lengths")
    parser.add_argument("tracing")
    given = parser.parse_args()
    lengths, tracing = bt.read_tracks(given.lengths), bt.read_tracks(given.tracing)
    for method in ("fit", "rules"):
        print(method)
        describe(bt.microtubule_agreement(bt.microtubule_events(lengths, method=method), tracing))


if __name__ == "__main__":
    main()
