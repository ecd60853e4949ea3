# An MCP server for the tests. It lists its tools in two pages, and notes each start and message in its folder.
echo started >>starts
echo "Ready." >&2
echo "Not JSON"
reply() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"; }
say() { reply '"result":{"content":[{"type":"text","text":"'"$1"'"}]}'; }
tool() { printf '{"name":"%s","inputSchema":{"properties":{"$top":{}}}}' "$1"; }
while read -r line; do
    printf '%s\n' "$line" >>heard
    id=${line#*\"id\":}
    id=${id%%[,\}]*}
    case $line in
    *'"initialize"'*)
        reply '"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
    *'"cursor"'*) reply '"result":{"tools":['"$(tool ask)$grown"']}' ;;
    *'"tools/list"'*) reply '"result":{"tools":['"$(tool greet)"'],"nextCursor":"more"}' ;;
    *'"greet"'*) say "Hello, $WHOM" ;;
    *'"half"'*) say 'Cut \ud83d' ;;
    *'"variables"'*) say "$(env | cut -d= -f1 | tr '\n' ' ')" ;;
    *'"grow"'*)
        grown=",$(tool new)"
        echo '{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}'
        say Grown ;;
    *'"fork"'*)
        sleep 1000 &
        say "$!" ;;
    *'"refuse"'*) reply '"error":{"code":-32602,"message":"No."}' ;;
    *'"crash"'*) exit 1 ;;
    *'"hang"'*) sleep 1000 ;;
    esac
done
