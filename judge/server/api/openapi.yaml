# openapi.py adds the limits' ranges, the statuses' names and the schema Report.
openapi: 3.1.0
info:
  title: judge api
  version: 1.13.1
  description: The API of Judge0 1.13.1 as judgebox serves it, and judgebox's own routes under /problems.
security: [{}, {token: []}]

paths:
  /submissions:
    post:
      summary: Run a program on one input
      parameters:
        - {name: wait, in: query, description: Reply with the result., schema: {type: boolean, default: false}}
        - &base64
          name: base64_encoded
          in: query
          description: Sources, inputs, outputs and the message are in base64, both ways.
          schema: {type: boolean, default: false}
        - &fields
          name: fields
          in: query
          description: The fields of the reply, with commas between them, or * for all.
          schema: {type: string, default: "stdout,time,memory,stderr,token,compile_output,message,status"}
      requestBody:
        required: true
        content:
          application/json: &new {schema: {$ref: "#/components/schemas/NewSubmission"}}
          application/x-www-form-urlencoded: *new
      responses:
        "201":
          description: It is on disk. Without `wait`, the reply has only its token.
          content: &submission {application/json: {schema: {$ref: "#/components/schemas/Submission"}}}
        "422": &invalid {$ref: "#/components/responses/Invalid"}
        default: &refused {$ref: "#/components/responses/Refused"}
    get: &unauthorized
      summary: Always refused, as by a Judge0 without an authorization token
      responses: {"403": *refused}

  /submissions/batch:
    post:
      summary: Run up to 20 programs
      parameters: [*base64]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [submissions]
              properties:
                submissions:
                  {type: array, minItems: 1, maxItems: 20, items: {$ref: "#/components/schemas/NewSubmission"}}
      responses:
        "201":
          description: For each submission, its token or what is wrong with it.
          content: &receipts
            application/json:
              schema:
                type: array
                items:
                  anyOf: [$ref: "#/components/schemas/Submission", $ref: "#/components/schemas/FieldErrors"]
        "422": {description: None is valid., content: *receipts}
        default: *refused
    get:
      summary: Fetch up to 20 submissions
      parameters:
        - {name: tokens, in: query, required: true, description: With commas between., schema: {type: string}}
        - *base64
        - *fields
      responses:
        "200":
          description: In the order of the tokens, with null for an unknown one.
          content:
            application/json:
              schema:
                type: object
                required: [submissions]
                properties:
                  submissions:
                    {type: array, items: {anyOf: [$ref: "#/components/schemas/Submission", type: "null"]}}
        default: *refused

  /submissions/{token}:
    parameters: [{name: token, in: path, required: true, schema: {type: string, format: uuid}}]
    get:
      summary: Fetch a submission
      parameters: [*base64, *fields]
      responses:
        "200": {description: Its status is 1 or 2 until it has run., content: *submission}
        default: *refused
    delete: *unauthorized

  /problems:
    get:
      summary: List the served problems (not in Judge0)
      responses:
        "200":
          description: In the order in which they were given.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Problem"}}}}

  /problems/{id}/grade:
    post:
      summary: Grade a source on a served problem (not in Judge0)
      parameters: [{name: id, in: path, required: true, schema: {type: string}}, *base64]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [source_code]
              oneOf: [required: [language], required: [language_id]]
              properties:
                source_code: {type: string, description: At most 1 MiB.}
                language: {type: string, description: "judgebox's id, such as cpp20 or pypy3."}
                language_id: {type: integer, description: Judge0's id.}
                stop_early: {type: boolean, default: false, description: Stop at the first test that fails.}
      responses:
        "200":
          description: What `judge run --json` prints. Secret tests have no details, unless the server shows them.
          content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
        "422": *invalid
        default: *refused

  /languages:
    get: &languages
      summary: List the installed languages
      responses:
        "200":
          description: Each name has the version that is installed.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Language"}}}}
  /languages/all: {get: *languages}
  /languages/{id}:
    get:
      summary: Show a language
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200":
          description: With its source file's name, and an outline of its commands.
          content: {application/json: {schema: {$ref: "#/components/schemas/Language"}}}
        default: *refused
  /statuses:
    get:
      summary: List the statuses
      responses:
        "200":
          description: All fourteen.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Status"}}}}
  /config_info:
    get:
      summary: Show the default and the largest limits, and what is enabled
      responses:
        "200": {description: Under Judge0's keys., content: &object {application/json: {schema: {type: object}}}}
  /workers:
    get:
      summary: Show the queue's length, and how many slots are busy
      responses:
        "200":
          description: One queue.
          content: {application/json: {schema: {type: array, items: {type: object}}}}
  /about:
    get:
      summary: Show the version of Judge0 that is spoken
      responses: {"200": {description: Its `server` is judgebox., content: *object}}
  /version:
    get:
      summary: Show that version alone
      responses: {"200": {description: As text., content: {text/plain: {schema: {type: string}}}}}
  /authenticate:
    post:
      summary: Try a token
      responses: {"200": {description: "It is right, or none is needed."}, "401": *refused}
  /authorize: {post: *unauthorized}
  /openapi.json:
    get:
      summary: Describe the routes
      responses: {"200": {description: This document., content: *object}}

components:
  securitySchemes:
    token: {type: apiKey, in: header, name: X-Auth-Token}

  responses:
    Invalid:
      description: What is wrong with each field.
      content: {application/json: {schema: {$ref: "#/components/schemas/FieldErrors"}}}
    Refused:
      description: >-
        400 a bad request, 401 no or a wrong token, 403 a web page or a route that nobody may use, 404 unknown,
        413 too large, 415 neither JSON nor a form, 429 too many wrong tokens,
        503 the queue is full or the server cannot go on.
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}}}

  schemas:
    NewSubmission:
      type: object
      required: [source_code, language_id]
      properties:
        source_code: {type: string}
        language_id: {type: integer, description: One of /languages.}
        stdin: &text {type: [string, "null"]}
        expected_output: {<<: *text, description: "Without it, a program that ends well is accepted."}
        additional_files: {<<: *text, description: "A zip, always in base64, for the working folder."}
        compiler_options: {<<: *text, maxLength: 512}
        command_line_arguments: {<<: *text, maxLength: 512}
        callback_url: {<<: *text, description: "Gets the result by PUT, in base64. The server must list its host."}
        cpu_time_limit: {description: Seconds. 0 is the maximum.}
        cpu_extra_time: {description: Seconds for which a program that is too slow may run on.}
        wall_time_limit: {description: Seconds.}
        memory_limit: {description: KB of resident memory.}
        stack_limit: {description: KB. 0 is the maximum.}
        max_processes_and_or_threads: {description: Threads. A program cannot start a process.}
        max_file_size: {description: "KB of stdout, and of files. 0 is the maximum."}
        number_of_runs: {description: Time and memory are the means of so many runs.}
        redirect_stderr_to_stdout: &switch {type: boolean, default: false}
        enable_per_process_and_thread_time_limit: *switch
        enable_per_process_and_thread_memory_limit: *switch
        enable_network: {const: false}

    Submission:
      type: object
      description: Only the fields that were asked for.
      additionalProperties: false
      properties:
        token: {type: string, format: uuid}
        status: {$ref: "#/components/schemas/Status"}
        status_id: &integer {type: integer}
        stdout: *text
        stderr: *text
        compile_output: *text
        message: {<<: *text, description: Why the run failed.}
        exit_code: &measured {type: [integer, "null"]}
        exit_signal: *measured
        time: {<<: *text, description: Seconds of CPU time.}
        wall_time: {<<: *text, description: Seconds.}
        memory: {<<: *measured, description: KB.}
        created_at: {type: string, format: date-time}
        finished_at: {<<: *text, format: date-time}
        language: {$ref: "#/components/schemas/Language"}
        language_id: *integer
        source_code: {type: string}
        stdin: *text
        expected_output: *text
        additional_files: *text
        compiler_options: *text
        command_line_arguments: *text
        callback_url: *text
        cpu_time_limit: &decimal {type: string, description: Seconds.}
        cpu_extra_time: *decimal
        wall_time_limit: *decimal
        memory_limit: *integer
        stack_limit: *integer
        max_processes_and_or_threads: *integer
        max_file_size: *integer
        number_of_runs: *integer
        redirect_stderr_to_stdout: *switch
        enable_per_process_and_thread_time_limit: *switch
        enable_per_process_and_thread_memory_limit: *switch
        enable_network: *switch
        error: {type: string, description: "With `wait`, in place of a result that is not UTF-8."}

    FieldErrors:
      type: object
      additionalProperties: {type: array, items: {type: string}}

    Status:
      type: object
      required: [id, description]
      properties: {id: *integer, description: {type: string}}

    Language:
      type: object
      required: [id, name]
      properties:
        id: *integer
        name: *text
        is_archived: {const: false}
        source_file: {type: string}
        compile_cmd: *text
        run_cmd: {type: string}

    Problem:
      type: object
      required: [id, title, time_limit, memory_limit_mib, max_score]
      properties:
        id: {type: string}
        title: {type: string}
        time_limit: {type: number, description: Seconds of CPU time for each test.}
        memory_limit_mib: *integer
        max_score: {type: [number, "null"]}
