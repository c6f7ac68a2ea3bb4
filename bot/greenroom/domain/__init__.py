"""Policy as pure functions and frozen values: no I/O and no clock.

Where to start, by subject:

    a case and its verdicts     case, lifecycle, questions, approval
    where a pitch goes          routing, doubts, ignoring
    what a reply says           drafts, voice, terms
    whether it may leave        sending, mode
    booking                     booking, slots, windows
    refunds                     refunds, accounts, subscriptions
    can auto mode be trusted    track_record, bounds, trust_report, fall_back
    `eval`                      labels, scorecard, estimates
    the digest and alerts       figures, drift
"""
