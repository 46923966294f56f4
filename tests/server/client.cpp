// One connection for each request.
#include "tests/server/client.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

#include "schema/text.hpp"

namespace etho::test {
namespace {

// Connects or binds.
bool reach(decltype(connect) how, int socket, int port, unsigned host) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK - 1 + host);
  return how(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

}  // namespace

Client::Client(const std::string& printed) {
  const auto after = [&printed](std::string_view mark) {
    const size_t at = printed.find(mark);
    if (at == std::string::npos) throw std::runtime_error("no address in: " + printed);
    const std::string rest = printed.substr(at + mark.size());
    return rest.substr(0, rest.find('\n'));
  };
  port_ = std::stoi(after("http://127.0.0.1:"));
  token_ = after("/?token=");
}

Reply Client::send(const std::string& request, const std::string& body, const Headers& changes) const {
  Headers headers = changes;
  headers.insert({{"Host", concat("127.0.0.1:", port_)},
                  {"Origin", concat("http://127.0.0.1:", port_)},
                  {"Authorization", "Bearer " + token_},
                  {"Content-Type", "application/json"},
                  {"Content-Length", concat(body.size())}});
  std::string bytes = request + " HTTP/1.1\r\n";
  for (const auto& [name, value] : headers)
    if (!value.empty()) bytes += concat(name, ": ", value, "\r\n");
  bytes += "\r\n" + body;

  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  std::string answer;
  if (reach(connect, connection, port_, 1) && ::send(connection, bytes.data(), bytes.size(), MSG_NOSIGNAL) > 0) {
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = read(connection, block.data(), block.size())) > 0;)
      answer.append(block.data(), size);
  }
  close(connection);
  const size_t gap = answer.find("\r\n\r\n");
  if (gap == std::string::npos) return {};
  return {std::stoi(answer.substr(answer.find(' '))), answer.substr(0, gap + 2), answer.substr(gap + 4)};
}

bool canBind(int port, unsigned host) {
  const int other = socket(AF_INET, SOCK_STREAM, 0);
  const int on = 1;
  for (const int option : {SO_REUSEADDR, SO_REUSEPORT}) setsockopt(other, SOL_SOCKET, option, &on, sizeof on);
  const bool bound = reach(bind, other, port, host);
  close(other);
  return bound;
}

}  // namespace etho::test
