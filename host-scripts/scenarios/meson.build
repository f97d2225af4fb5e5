# SPDX-License-Identifier: MIT
foreach name : ['ci', 'memcached', 'power9-memcached', 'smoke']
  configure_file(input: name + '.ini', output: '@PLAINNAME@', copy: true,
    install_dir: data_dir / 'scenarios')
endforeach
