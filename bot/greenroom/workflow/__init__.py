"""The steps of a case, in order. Services are reached through ports.

Where to start, by subject:

    mail comes in               intake, mailbox, threads, follow_ups
    it is judged                triage, judging, pitches, desks
    a person answers            review, reactions, recovery; every change goes through changes
    the reply leaves            approvals, clearance, delivery, outcomes
    booking                     offers, booking, diary (the calendar), waitlist, briefs
    refunds                     refunds
    what a person is shown      dossier, evidence, status, overview, notices
    can auto mode be trusted    trust, track_record, fall_back, whatif, suggestions, evaluation
    the digest and alerts       digest, alerts, nightly, presence (crashes), paging
    what runs it all            service, worker, schedule
"""
