#pragma once

#include <string>
#include <string_view>

namespace weft::detail {

/// A JSON string of the text. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string quote_for_json(std::string_view text);

/// A Graphviz label that shows the text as it is, line breaks included.
[[nodiscard]] std::string quote_for_graphviz(std::string_view text);

}  // namespace weft::detail
