find_package(ZLIB REQUIRED)

bobbin_test(webapp_test bobbin_webapp bobbin_sim Boost::json ZLIB::ZLIB)
