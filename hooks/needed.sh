# shellcheck shell=sh
# Whether a hook that follows a tool call can have work, so that the launcher need not start Python to find out.
# Each test is wider than the one in Python that it stands for, and whatever is not understood counts as work.
# The launcher sets $state and $payload. The files are those of the features' state.py.
# shellcheck disable=SC2154

LARGEST_PAYLOAD=64000 # about 15,000 tokens, which may be enough for a context warning
LONGEST_PAUSE=30      # as in app/upkeep.py
LONGEST_DELAY=90      # seconds past its end, in which a pause goes on for want of calls
UNSEEN_IN_BATCH=16000 # allows for the model's thinking, and so ends a delay by the fourth batch

# A command up to any point in it, as JSON spells it.
COMMAND='"command":"([^"\\]|\\.)*'
# korean/hooks.py: a redirection that is neither to another stream nor to /dev/null, or a program that writes.
WRITES='>&[^12]|> *([^&/ ]|/([^d]|d[^e]|de[^v]|dev[^/]|dev/[^n]))|tee[ -]|set-content|add-content|out-file'
PROSE='[.](md|markdown|txt|rst|adoc|asciidoc|htm)' # korean/scope.py
# store/suspects.py: a line whose exit code may be another command's, and output that sounds wrong.
MAY_HIDE='[|;]|\\n|[$][(]'
SOUNDS_WRONG="error|fatal|fail|exception|usage:|err_|err!|not found|no such|no matches|no module|no test|no go files\
|illegal|invalid|unknown|unrecogni|denied|refused|cannot|can't|could not|unable to|does not|is not |not installed\
|missing|requires|but your|is a directory|ignored by|reformat|code style|diff in /"
# store/suspects.py: a line of output up to any point in it, unless it starts as source, a diff or a list does.
UNQUOTED='("tool_response":"|\\n)( {0,2}|( {1,2}([^ \\]|\\.)|[^ 0-9+#|>@=\\-]|\\[^nt"])([^"\\]|\\[^n])*)'
# documents/hooks: the reads that fail with no refusal.
DOCUMENT='"file_path":"([^"\\]|\\.)*[.](pdf|hwpx?|rtf)"|cannot read binary files'

has() {
    case $payload in *"$1"*) return 0 ;; esac
    return 1
}

# Also true if grep is missing or fails.
matches() {
    printf '%s\n' "$payload" | LC_ALL=C grep -Eiq -e "$1"
    [ $? -ne 1 ]
} 2>/dev/null

exists() {
    [ -e "$1" ]
}

# shellcheck disable=SC3013 # dash, bash and ash have -ot, and a shell that lacks it answers no
is_older() {
    [ "$1" -ot "$2" ]
} 2>/dev/null

# shellcheck disable=SC2094 # nothing is written
rules_may_be_new() {
    watched=$session/ratchet-watched
    [ -r "$watched" ] || return 0
    while IFS= read -r line; do
        case $line in
            +*) { [ -e "${line#?}" ] && is_older "${line#?}" "$watched"; } || return 0 ;;
            -*) [ ! -e "${line#?}" ] || return 0 ;;
            *) return 0 ;;
        esac
    done <"$watched"
    return 1
}

# routing/hooks/hints.py: a request that has had its hint, or keeps its look-ups, gets no other.
stretch_may_be_counted() {
    exists "$state/memory/routing-rules" || return 1
    request=
    [ -r "$session/routing-request" ] && IFS= read -r request <"$session/routing-request"
    case $request in '{"hinted":['[0-9]* | '{"keeps":true'*) return 1 ;; esac
}

post_tool_use_is_needed() {
    has '"tool_name":"Bash"' || has '"tool_name":"PowerShell"' || return 0
    has '"tool_name":"Agent"' || has '"tool_name":"Task"' && return 0
    case $payload in *'>'* | *[Tt][Ee][Ee]* | *-[Cc][Oo][Nn]* | *-[Ff][Ii][Ll]*) ;; *) return 1 ;; esac # spares grep
    matches "$COMMAND($WRITES)" && { exists "$state/config.toml" || matches "$COMMAND$PROSE"; } # a setting may widen it
}

post_tool_batch_is_needed() {
    exists "$session"/ratchet-reminding-* || exists "$session/ratchet-news" || rules_may_be_new && return 0
    stretch_may_be_counted && return 0
    has '"agent_id":' && exists "$session"/routing-denied-* && return 0
    for refusal in '<tool_use_error>' 'PreToolUse:' 'Hook PreToolUse:' 'Permission to use '; do
        has "\"tool_response\":\"$refusal" && return 0
    done
    has '"tool_name":"Read"' && matches "$DOCUMENT" && return 0
    case $payload in
        *'"tool_response":'*'"tool_response":'*) ;;
        *'"tool_response":"Exit code '*) return 1 ;; # PostToolUseFailure has seen the only call
    esac
    has '"command":' && matches "$COMMAND($MAY_HIDE)" && matches "$UNQUOTED($SOUNDS_WRONG)"
}

# Adds this batch to those since the last renewal. Together they must be too small to bring a context warning.
little_has_happened() {
    tally=$session/index-passed-$thread
    size=
    [ -r "$tally" ] && IFS= read -r size <"$tally"
    case $size in '' | 0?* | *[!0-9]*) return 1 ;; esac
    size=$((size + ${#payload} + UNSEEN_IN_BATCH))
    echo $size >"$tally" && [ $size -le $LARGEST_PAYLOAD ]
} 2>/dev/null

index_tail_is_needed() {
    thread=main
    has '"agent_id":' && thread=agents
    pause=$session/index-pause-$thread
    if [ $thread = main ]; then
        exists "$session/context-near" && return 0
        exists "$session/limits" && ! is_older "$session/limits" "$pause" && return 0
    fi
    [ -r "$pause" ] || return 0
    IFS='[,' read -r _ end _ <"$pause"
    now=$(date +%s)
    case ${end:-none}${now:-none} in *[!0-9]*) return 0 ;; esac
    [ $((end - now)) -le $LONGEST_PAUSE ] || return 0
    little_has_happened && end=$((end + LONGEST_DELAY))
    [ "$now" -ge "$end" ]
}

is_needed() {
    [ ${#payload} -le $LARGEST_PAYLOAD ] || return 0
    # The patterns above take JSON without spaces, as Claude Code writes it.
    case $payload in '{"session_id":"'*) ;; *) return 0 ;; esac
    session=${payload#'{"session_id":"'}
    session=${session%%\"*}
    case $session in '' | *[!0-9A-Za-z-]*) return 0 ;; esac
    session=$state/sessions/$session
    case $1 in
        post_tool_use | post_tool_batch | index_tail) "$1_is_needed" ;;
    esac
}
