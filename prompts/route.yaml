# yaml-language-server: $schema=../schemas/prompt.schema.json
# A prompt with cases, for `slotwise eval` and `slotwise tune`.
# The cases are invented: a model wrote the messages and labelled them.
.cases: ./route.cases.csv
.agent:
  role: You route the messages that reach the support desk of Acme Cloud.
  info:
    teams:
      billing: invoices, payments and refunds
      access: logins, passwords and permissions
      engineering: something that is broken or slow
      sales: offers, trials and larger plans
.execution:
  instruct: Choose the team for the message.
  output:
    team:
      $type: Literal[billing, access, engineering, sales]
      $ensure: true
    blocked:
      $type: bool
      $desc: whether the customer says that they cannot work
      $ensure: true
  options:
    temperature: 0
.samples:
  locked:
    input: My account is locked, and I cannot do anything until it is open again.
    reply: '{"team": "access", "blocked": true}'
    expect: { team: access, blocked: true }
