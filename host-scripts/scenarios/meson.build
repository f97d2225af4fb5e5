# SPDX-License-Identifier: MIT
foreach name : ['smoke']
  configure_file(input: name + '.ini', output: '@PLAINNAME@', copy: true,
    install_dir: data_dir / 'scenarios')
endforeach
