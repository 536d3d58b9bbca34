# yaml-language-server: $schema=../schemas/prompt.schema.json
.extends: ./shared/support.yaml
.execution:
  info:
    customer: ${customer}
  instruct:
    - Answer the ticket in ${INPUT}.
    - Greet the customer by the name in ${INFO.customer}.
  output:
    # Long prose is easier for a model to write in a section than inside a JSON string.
    $format: hybrid
    answer:
      $type: str
      $desc: the email, in Markdown
      $ensure: not_null
    escalate:
      $type: bool
      $desc: whether an engineer must look at it
      $ensure: true
.samples:
  export:
    args:
      customer: { name: Northwind, plan: team }
    input: How do I export my invoices?
    reply: |
      ### answer
      Hello Northwind,

      Open **Billing**, then choose **Export**.

      ### escalate
      ```json
      false
      ```
