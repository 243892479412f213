// The descriptions of the messages, which are their format on the wire.

#include <weft/net/session/private/messages.hpp>

#include <weft/base/detail/text.hpp>

namespace weft::detail::netcode {

WEFT_FIELDS(InputChange, seat, input);
WEFT_FIELDS(SeatChange, seat, present, returned, name);
WEFT_FIELDS(SeatCommand, seat, bytes);
WEFT_FIELDS(Hello, build, players, name, token);
WEFT_FIELDS(InputsForStep, step, inputs);
WEFT_FIELDS(PlayerCommand, player, bytes);
WEFT_FIELDS(Desynced, step);
WEFT_FIELDS(Part, name, hash);
WEFT_FIELDS(Dismissal, cause, fingerprint);
WEFT_FIELDS(Welcome, seat_count, seats, token, commands_taken, hash_every);
WEFT_FIELDS(StateFollows, step);
WEFT_FIELDS(StepExtras, seats, commands, hash);
WEFT_FIELDS(Step, inputs);
WEFT_FIELDS(CommandsTaken, count);
WEFT_FIELDS(Finish, hash);
WEFT_FIELDS(State, seats, inputs, save);

Bytes write_message(const ToHost& message) {
    return encode(message);
}

Bytes write_message(const FromHost& message) {
    return encode(message);
}

Bytes write_state(const State& state) {
    return encode(state);
}

Result<ToHost> read_to_host(ByteSpan bytes) {
    return decode<ToHost>(bytes, message_limits());
}

Result<FromHost> read_from_host(ByteSpan bytes) {
    return decode<FromHost>(bytes, message_limits());
}

Result<State> read_state(ByteSpan bytes) {
    const std::size_t memory = bytes.size() + message_limits().limits.max_memory;
    return decode<State>(bytes, {.limits = {.max_bytes = bytes.size(), .max_memory = memory}});
}

std::string as_plain_text(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::size_t size = character_size(text);
        const std::string_view letter = text.substr(0, size == 0 ? 1 : size);
        // UTF-8 sorts as its characters do. The last two ranges break lines and change the direction of text.
        const bool controls = letter < " " || (letter >= "\x7F" && letter <= "\xC2\x9F") ||
                              (letter > "\xE2\x80\xA7" && letter < "\xE2\x80\xAF") ||
                              (letter > "\xE2\x81\xA5" && letter < "\xE2\x81\xAA");
        plain += size == 0 || controls ? "?" : letter;
        text.remove_prefix(letter.size());
    }
    return plain;
}

bool is_plain_text(std::string_view text, std::size_t longest) {
    return text.size() <= longest && as_plain_text(text) == text;
}

}  // namespace weft::detail::netcode
