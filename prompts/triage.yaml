# yaml-language-server: $schema=../schemas/prompt.schema.json
.extends: ./shared/support.yaml
.agent:
  info:
    severities:
      P0: many customers cannot work
      P1: one customer cannot work
      P2: anything else
.execution:
  instruct: Classify the ticket from a customer on the ${plan} plan.
  output:
    severity:
      $type: Literal[P0, P1, P2]
      $ensure: true
    reason:
      $type: str
      $desc: one sentence
      $ensure: not_null
    tags:
      $type: list[str]
      $desc: topics, in lower case
.samples:
  outage:
    args:
      plan: business
    input: Nobody in our EU offices has been able to log in since 09:00.
    # An invented reply, with the slips that models make: prose, a lower-case choice and a trailing comma.
    reply: |
      Here is the classification:
      {"severity": "p0", "reason": "A whole region cannot log in.", "tags": ["login", "eu"],}
