#include "obj_parser.h"

#include <istream>
#include <new>
#include <tiny_obj_loader.h>
#include <vector>

namespace
{

class Parser : public std::streambuf
{
  public:
    Parser(char *text, size_t size, const obj_listener &listener) : listener_(listener)
    {
        setg(text, text, text + size);
    }

    void run()
    {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void *self, auto...) { static_cast<Parser *>(self)->tell(&obj_listener::vertex); };
        callbacks.usemtl_cb = [](void *self, auto...) { static_cast<Parser *>(self)->tell(&obj_listener::material); };
        callbacks.object_cb = [](void *self, auto...) { static_cast<Parser *>(self)->tell(&obj_listener::object); };
        callbacks.group_cb = [](void *self, auto...) { static_cast<Parser *>(self)->tell(&obj_listener::group); };
        callbacks.index_cb = [](void *self, tinyobj::index_t *corners, int count) {
            static_cast<Parser *>(self)->face(corners, count);
        };
        std::istream stream(this);
        tinyobj::LoadObjWithCallback(stream, callbacks, this);
    }

  private:
    size_t read() const
    {
        return static_cast<size_t>(gptr() - eback());
    }

    void stop_unless(bool going_on)
    {
        if (!going_on) setg(eback(), egptr(), egptr());
    }

    void tell(bool (*obj_listener::*event)(void *, size_t))
    {
        stop_unless((listener_.*event)(listener_.context, read()));
    }

    void face(const tinyobj::index_t *corners, int count)
    {
        vertices_.clear();
        for (int i = 0; i < count; ++i) vertices_.push_back(corners[i].vertex_index);
        stop_unless(listener_.face(listener_.context, read(), vertices_.data(), vertices_.size()));
    }

    const obj_listener &listener_;
    std::vector<int> vertices_;
};

} // namespace

bool obj_parse(char *text, size_t size, const obj_listener *listener)
{
    try {
        Parser(text, size, *listener).run();
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
