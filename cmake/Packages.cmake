# What cpack makes: a .tar.gz or .zip that can be unpacked anywhere, and with `-G DEB` a Debian package.
set(CPACK_PACKAGE_CONTACT "The Lockstep maintainers")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION "A physics library in C whose every step gives the same bits on every machine.
This package has the libraries, their headers, the lockstep program and the manual.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
string(TOLOWER lockstep-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${LOCKSTEP_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR TGZ ZIP)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build/" /node_modules/ /__pycache__/)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# The static libraries need these to link, and no binary shows that.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libzstd-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libenet-dev, libtinygltf-dev, libcjson-dev")
include(CPack)
