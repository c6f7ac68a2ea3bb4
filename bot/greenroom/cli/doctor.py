"""`doctor`."""

from greenroom.cli.terminal import open_parts, out, plain, print_json
from greenroom.monitoring.checks import run_checks
from greenroom.wiring.monitoring import all_checks


def examine(as_json: bool) -> bool:
    healthy = True
    for checked in run_checks(all_checks(open_parts())):
        healthy &= checked.ok
        if as_json:
            print_json(vars(checked))
        else:
            mark = plain("ok    ", "green") if checked.ok else plain("FAILED", "bold red")
            finding = checked.finding.replace("\n", "\n" + " " * 20)
            out.print(mark + plain(f" {checked.name:<12} {finding}"), soft_wrap=True)
    return healthy
