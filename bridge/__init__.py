"""The bridge from Slack to GitHub Actions.

In:  `events` verifies a request (or `socket_mode` receives one), `intake` decides, and the `inbox` stores the
     trigger before the ack. `catch_up` adds the reactions whose events never came.
Out: the `worker` leases what is due, and `steps` moves it on, by one of the `deliveries`.
What is particular to one kind of trigger, such as a reaction, is in `kinds`.
"""
