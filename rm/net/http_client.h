#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "rm/net/address.h"
#include "rm/net/event_loop.h"
#include "rm/net/http.h"
#include "scheduler/model/result.h"

namespace bobbin::net {

/// A reply whose header has arrived. Its body is read only as it is asked for. Dropping it closes the connection.
class HttpDownload {
 public:
  /// Given up to 64 KiB of the body, or no bytes at its end.
  using Received = std::function<void(Result<std::string>)>;

  virtual ~HttpDownload() = default;

  virtual int status() const = 0;
  virtual const HttpHeaders& headers() const = 0;
  /// One read at a time.
  virtual void read(Received received) = 0;
};

using HttpFetched = std::function<void(Result<std::shared_ptr<HttpDownload>>)>;

/// Sends one request on a connection of its own, adding Host if it is missing. Follows no redirects. `timeout` bounds
/// the wait for the header, and then each read. `fetched` is called once, and never from within this call.
void http_fetch(EventLoop& loop, const Address& server, HttpRequest request, std::chrono::milliseconds timeout,
                HttpFetched fetched);

}  // namespace bobbin::net
